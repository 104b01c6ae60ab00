"""The claims of a launch that this tool reads."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from .vocabulary import CLAIM, DEEP_LINKING_CLAIM, SPEC, Role, course_role

Identifier = Annotated[str, Field(min_length=1, max_length=255)]
Label = Annotated[str, BeforeValidator(lambda value: value or "")]


class Message(BaseModel):
    # Moodle sends some ids as numbers.
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)


class UserClaims(Message):
    """A user's name and email, which a platform's privacy settings may withhold."""

    name: Label = ""
    given_name: Label = ""
    family_name: Label = ""
    email: Label = ""

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()


class TitledResource(Message):
    id: Identifier
    title: Label = ""


class GradeService(Message):
    lineitem: Label = ""


class RosterService(Message):
    context_memberships_url: Label = ""


class DeepLinkingSettings(Message):
    deep_link_return_url: str
    accept_types: list[str]
    data: Any = None


class Launch(UserClaims):
    sub: Identifier
    version: Literal["1.3.0"] = Field(validation_alias=CLAIM + "version")
    message_type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        validation_alias=CLAIM + "message_type"
    )
    deployment: Identifier = Field(validation_alias=CLAIM + "deployment_id")
    roles: list[str] = Field(validation_alias=CLAIM + "roles")
    context: TitledResource = Field(validation_alias=CLAIM + "context")
    target: Label = Field("", validation_alias=CLAIM + "target_link_uri")
    link: TitledResource | None = Field(None, validation_alias=CLAIM + "resource_link")
    # PHP writes an empty map as [].
    custom: Annotated[dict[str, Any], BeforeValidator(lambda value: value or {})] = Field(
        default_factory=dict, validation_alias=CLAIM + "custom"
    )
    grades: GradeService = Field(GradeService(), validation_alias=SPEC + "lti-ags/claim/endpoint")
    roster: RosterService = Field(
        RosterService(), validation_alias=SPEC + "lti-nrps/claim/namesroleservice"
    )
    deep_linking: DeepLinkingSettings | None = Field(
        None, validation_alias=DEEP_LINKING_CLAIM + "deep_linking_settings"
    )

    @property
    def role(self) -> Role | None:
        return course_role(self.roles)

    @property
    def is_deep_linking(self) -> bool:
        return self.message_type == "LtiDeepLinkingRequest"

    @model_validator(mode="after")
    def _has_what_its_type_needs(self) -> "Launch":
        if self.is_deep_linking and not self.deep_linking:
            raise ValueError("deep_linking_settings is missing")
        if not self.is_deep_linking and not (self.link and self.target):
            raise ValueError("resource_link or target_link_uri is missing")
        return self
