"""Reading a course's members from the platform."""

from .messages import Identifier, Message, UserClaims
from .parties import Platform
from .services import Services
from .vocabulary import ROSTER_SCOPE, Role, course_role

_MEMBERS_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class Enrolment(UserClaims):
    user_id: Identifier
    roles: list[str]
    status: str = "Active"

    @property
    def role(self) -> Role | None:
        return course_role(self.roles) if self.status == "Active" else None

    @property
    def may_be_staff(self) -> bool:
        """Moodle's roster gives a non-editing teacher the bare role `Learner`, like a student."""
        return self.roles == ["Learner"]


class _Page(Message):
    members: list[Enrolment]


def fetch_roster(services: Services, platform: Platform, url: str) -> list[Enrolment]:
    """Read every page, or raise: half a roster would look as if the rest had left."""
    pages = services.pages(platform, ROSTER_SCOPE, url, _MEMBERS_TYPE)
    return [member for page in pages for member in page.read_as(_Page).members]
