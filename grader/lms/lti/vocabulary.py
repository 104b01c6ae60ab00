"""The names that the LTI specifications give to claims, scopes and roles."""

from collections.abc import Iterable
from typing import Literal

VERSION = "1.3.0"
SPEC = "https://purl.imsglobal.org/spec/"
CLAIM = SPEC + "lti/claim/"
DEEP_LINKING_CLAIM = SPEC + "lti-dl/claim/"
CANVAS = "https://canvas.instructure.com/lti/"

SCORE_SCOPE = SPEC + "lti-ags/scope/score"
RESULT_SCOPE = SPEC + "lti-ags/scope/result.readonly"
ROSTER_SCOPE = SPEC + "lti-nrps/scope/contextmembership.readonly"
# Never used, but a platform may offer a grade column only to tools that can read columns.
COLUMN_SCOPE = SPEC + "lti-ags/scope/lineitem.readonly"
SCOPES = (SCORE_SCOPE, RESULT_SCOPE, COLUMN_SCOPE, ROSTER_SCOPE)

Role = Literal["staff", "student"]

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_STAFF = {"Instructor", "Administrator", "TeachingAssistant"}


def course_role(roles: Iterable[str]) -> Role | None:
    """The role in the course, or None for observers, designers and institution-wide roles."""
    # Both `...membership#Instructor` and `...membership/Instructor#Lecturer` give "Instructor".
    names = {
        role.removeprefix(_MEMBERSHIP).lstrip("#/").partition("#")[0]
        for role in roles
        if role.startswith(_MEMBERSHIP) or role.isalpha()
    }
    if names & _STAFF:
        return "staff"
    return "student" if "Learner" in names else None
