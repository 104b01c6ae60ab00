"""An LMS on loopback. Open edX's `lti_consumer` makes and checks every signed message.

It is addressed as `localhost`, so a tool at `127.0.0.1` is another site to a browser.
"""

import copy
import functools
import html
import json
import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from django.conf import settings
from joserfc.jwk import RSAKey

from grader.lms.lti.parties import Platform
from tests.lms.lti.gradebook import Gradebook, Refused

if not settings.configured:
    settings.configure(PLATFORM_NAME="Test")

from lti_consumer.data import Lti1p3LaunchData
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer

SPEC = "https://purl.imsglobal.org/spec/"
ROLES = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
PAGE_SIZE = 50
REGISTRATION_TOKEN = "registration-token"

STORAGE_SCRIPT = """<script>
const kept = {};
addEventListener("message", ({data, source, origin}) => {
  if (data.subject === "org.imsglobal.lti.close") document.title = "Closed by the tool";
  if (data.subject === "lti.put_data") kept[origin + data.key] = data.value;
  else if (data.subject !== "lti.get_data") return;
  source.postMessage({subject: data.subject + ".response", message_id: data.message_id,
                      key: data.key, value: kept[origin + data.key]}, origin);
});
</script>"""


@functools.cache
def key_pem(name):
    """Making a key is slow, so each name keeps one."""
    return RSAKey.generate_key(2048).as_pem(private=True).decode()


@dataclass(frozen=True)
class Visit:
    """Someone opening a link in a course."""

    user: str = "student-1"
    role: str = "student"
    course: str = "course-1"
    link: str = "link-1"
    assignment: str | None = None
    deep_linking: bool = False
    deployment: str = "deployment-1"


class Lms:
    """`faults` holds what to do to the next score posts: a status, "throttle", "hang" or
    "lose reply". `read_faults` holds a status, or None, for each next read of a result.
    """

    client_id = "client-1"

    def __init__(self, kind="canvas", tool_url=None):
        self.kind = kind
        self.tool_url = tool_url
        self.gradebook = Gradebook(kind)
        self.members = {}
        self.faults = deque()
        self.read_faults = deque()
        self._students = set()
        self.requests = []
        self.selected = []
        self.registrations = []
        self.storage_target = None
        self.key_name = "first"
        self.tokens = {}
        self._visits = {}
        self._assertion_ids = set()
        self._consumers = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.lms = self
        self.url = f"http://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def platform(self):
        urls = (f"{self.url}/{path}" for path in ("auth", "token", "jwks"))
        return Platform(self.url, self.client_id, *urls, ("deployment-1",))

    def line_item(self, link="link-1"):
        return f"{self.url}/items/{link}" + ("?type_id=3" if self.kind == "moodle" else "")

    def roster_url(self, course="course-1"):
        return f"{self.url}/members/{course}"

    def enrol(self, user, role="student", course="course-1", status="Active"):
        """Moodle's roster has short role names, and calls a non-editing teacher a Learner."""
        is_moodle = self.kind == "moodle"
        is_learner = role == "student" or (role == "assistant" and is_moodle)
        (self._students.add if role == "student" else self._students.discard)((course, user))
        self.members.setdefault(course, {})[user] = {
            "user_id": user,
            "name": user.replace("-", " ").title(),
            "roles": [("" if is_moodle else ROLES) + ("Learner" if is_learner else "Instructor")],
            "status": status,
        }

    def grade(self, user="student-1", link="link-1"):
        return self.gradebook.cell(link, user).fraction

    def consumer(self, visit=None):
        if self.key_name not in self._consumers:
            self._consumers[self.key_name] = LtiAdvantageConsumer(
                iss=self.url,
                lti_oidc_url=f"{self.tool_url}/lti/login",
                lti_launch_url=f"{self.tool_url}/lti/launch",
                client_id=self.client_id,
                deployment_id="deployment-1",
                rsa_key=key_pem(self.key_name),
                rsa_key_id=self.key_name,
                redirect_uris=[f"{self.tool_url}/lti/launch"],
                tool_keyset_url=f"{self.tool_url}/lti/jwks",
            )
        consumer = copy.copy(self._consumers[self.key_name])
        consumer.extra_claims = {}
        consumer.enable_deep_linking(consumer.launch_url, f"{self.url}/selected")
        if visit:
            consumer.deployment_id = visit.deployment
            role = "instructor" if visit.role == "assistant" else visit.role
            consumer.set_user_data(visit.user, role, visit.user.replace("-", " ").title())
            consumer.set_context_claim(visit.course, context_title=f"Title of {visit.course}")
            consumer.set_resource_link_claim(visit.link, title=f"Title of {visit.link}")
            consumer.enable_ags(f"{self.url}/items", self.line_item(visit.link), True)
            consumer.enable_nrps(self.roster_url(visit.course))
            if visit.assignment:
                consumer.set_custom_parameters({"assignment": visit.assignment})
        return consumer

    def login_url(self, visit):
        self.enrol(visit.user, visit.role, visit.course)
        kind = "LtiDeepLinkingRequest" if visit.deep_linking else "LtiResourceLinkRequest"
        unique = secrets.token_hex()
        data = Lti1p3LaunchData(visit.user, visit.role, "config", unique, message_type=kind)
        url = self.consumer(visit).prepare_preflight_url(data)
        self._visits[query_of(url)["lti_message_hint"]] = visit
        return url + (f"&lti_storage_target={self.storage_target}" if self.storage_target else "")

    def course_page(self, visit):
        return self.framing(self.login_url(visit))

    def framing(self, url):
        return f"{self.url}/course?{urlencode({'src': url})}"

    def authenticate(self, query):
        """The form that goes back to the tool. As in Moodle, a hint works once."""
        fixed = [query[name] for name in ("scope", "response_type", "response_mode", "prompt")]
        assert fixed == ["openid", "id_token", "form_post", "none"]
        visit = self._visits.pop(query["lti_message_hint"])
        assert query["login_hint"] == visit.user
        return self.consumer(visit).generate_launch_request(query)

    def reissue(self, id_token, changes):
        """Sign a launch again with claims changed, or left out where given as None."""
        claims = {**jwt.decode(id_token, options={"verify_signature": False}), **changes}
        kept = {name: value for name, value in claims.items() if value is not None}
        return self.consumer().key_handler.encode_and_sign(kept)

    def get_jwks(self, request):
        return self.consumer().get_public_keyset()

    def get_course(self, request):
        return (
            f"<title>Course</title>{STORAGE_SCRIPT}"
            '<iframe name="forwarding" src="/storage" hidden></iframe>'
            f'<iframe name="tool" width="900" height="700" '
            f'data-src="{html.escape(request.query["src"])}"></iframe>'
            "<script>onload = () => document.getElementsByName('tool')"
            ".forEach(frame => frame.src = frame.dataset.src)</script>"
        )

    def get_storage(self, request):
        return STORAGE_SCRIPT

    def get_auth(self, request):
        fields = "".join(
            f'<input type="hidden" name="{name}" value="{value}">'
            for name, value in self.authenticate(request.query).items()
        )
        action = html.escape(request.query["redirect_uri"])
        submit = "<script>document.forms[0].submit()</script>"
        return f'<form method="post" action="{action}">{fields}</form>{submit}'

    def post_selected(self, request):
        issued = jwt.decode(request.form["JWT"], options={"verify_signature": False})["iat"]
        if self.kind == "canvas" and issued < time.time() - 300:
            raise Refused(400, "The iat must be less than 5 minutes old")
        self.selected += self.consumer().check_and_decode_deep_linking_token(request.form["JWT"])
        return "<p>Added to the course"

    def post_token(self, request):
        grant = self.consumer().access_token(request.form)
        # Open edX checks the signature and expiry, but none of these.
        claims = jwt.decode(request.form["client_assertion"], options={"verify_signature": False})
        expected = (self.client_id, self.client_id, f"{self.url}/token")
        if (claims["iss"], claims["sub"], claims["aud"]) != expected:
            raise Refused(400, "invalid_client")
        if claims["jti"] in self._assertion_ids or claims["iat"] > time.time():
            raise Refused(400, "invalid_grant")
        self._assertion_ids.add(claims["jti"])
        self.tokens[grant["access_token"]] = grant["scope"].split()
        return grant

    def post_items(self, request):
        self._authorise(request, "lti-ags/scope/score")
        column = self._column(request, "scores")
        if request.headers["Content-Type"] != "application/vnd.ims.lis.v1.score+json":
            raise Refused(415)
        fault = self.faults.popleft() if self.faults else None
        if fault == "hang":
            self._closing.wait(30)
            raise Refused(504)
        if fault == "throttle":
            raise Refused(403, "403 Forbidden (Rate Limit Exceeded)")
        if isinstance(fault, int):
            raise Refused(fault, "Something broke")
        score = json.loads(request.body)
        is_student = any((course, score["userId"]) in self._students for course in self.members)
        with self._lock:
            self.gradebook.post(column, score, is_student)
        if fault == "lose reply":
            raise Refused(502)
        return {}

    def get_items(self, request):
        self._authorise(request, "lti-ags/scope/result.readonly")
        user = request.query["user_id"]
        fraction = self.grade(user, self._column(request, "results"))
        if self.read_faults and (fault := self.read_faults.popleft()):
            raise Refused(fault, "Something broke")
        if fraction is None:
            return []
        return [{"userId": user, "resultScore": round(100 * fraction, 5), "resultMaximum": 100}]

    def get_members(self, request):
        self._authorise(request, "lti-nrps/scope/contextmembership.readonly")
        if request.headers["Accept"] != "application/vnd.ims.lti-nrps.v2.membershipcontainer+json":
            raise Refused(406)
        course, start = request.parts[1], int(request.query.get("from", 0))
        everyone = list(self.members[course].values())
        if start + PAGE_SIZE < len(everyone):
            request.link = self.next_page(course, start + PAGE_SIZE)
        return {"members": everyone[start : start + PAGE_SIZE]}

    def next_page(self, course, start):
        return f"{self.roster_url(course)}?from={start}"

    def get_configuration(self, request):
        platform = self.platform
        return {
            "issuer": request.query.get("issuer", platform.issuer),
            "authorization_endpoint": platform.auth_url,
            "token_endpoint": platform.token_url,
            "jwks_uri": platform.keyset_url,
            "registration_endpoint": f"{self.url}/register",
        }

    def post_register(self, request):
        if request.bearer != REGISTRATION_TOKEN:
            raise Refused(401)
        self.registrations.append(json.loads(request.body))
        deployed = {SPEC + "lti-tool-configuration": {"deployment_id": "deployment-1"}}
        return {"client_id": self.client_id, **deployed}

    def _authorise(self, request, scope):
        if SPEC + scope not in self.tokens.get(request.bearer, ()):
            raise Refused(401)

    def _column(self, request, service):
        in_place = self.kind == "canvas" or request.query.get("type_id") == "3"
        if request.parts[2:] != [service] or not in_place:
            raise Refused(404)
        return request.parts[1]


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        lms = self.server.lms
        self.parts = urlsplit(self.path).path.strip("/").split("/")
        self.query = query_of(self.path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.form = dict(parse_qsl(self.body))
        self.bearer = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.link = None
        name = f"{self.command.lower()}_{self.parts[0]}"
        lms.requests.append(name)
        try:
            if not hasattr(lms, name) or not self.headers["User-Agent"]:
                raise Refused(404)
            self._reply(200, getattr(lms, name)(self))
        except Refused as refusal:
            if lms.kind == "moodle":
                self._reply(refusal.status, [], refusal.reason or None)
            else:
                self._reply(refusal.status, refusal.reason)

    do_POST = do_GET

    def _reply(self, status, content, reason=None):
        is_page = isinstance(content, str)
        body = (content if is_page else json.dumps(content)).encode()
        self.send_response(status, reason)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", str(len(body)))
        if self.link:
            self.send_header("Link", f'<{self.link}>; rel="next"')
        if status == 429:
            self.send_header("Retry-After", "120")
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *arguments):
        pass
