"""What reading a value reports besides the value: errors, warnings, references, and features that Incanto lacks."""

from dataclasses import dataclass, field
from enum import Enum

from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.problems import Severity


class Incanto(Enum):
    """Whether Incanto has a property."""

    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


class ReferenceKind(Enum):
    NODE = "node"
    ASSET = "asset"
    ACTION = "action"
    TEMPLATE = "template"
    FILE = "file"


@dataclass(frozen=True)
class Diagnostic:
    severity: Severity
    code: str
    message: str
    address: Address = ()


@dataclass(frozen=True)
class Reference:
    kind: ReferenceKind
    text: str
    address: Address
    if_dangling: Severity | None = "warning"  # None where it may be plain text


@dataclass
class Diagnostics:
    entries: list[Diagnostic] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    incanto_unsupported: list[tuple[Incanto, Address]] = field(default_factory=list)

    @property
    def errors(self) -> list[str]:
        return [diagnostic.message for diagnostic in self.entries if diagnostic.severity == "error"]

    def error(self, code: str, message: str, address: Address = ()) -> None:
        self.entries.append(Diagnostic("error", code, message, address))

    def warn(self, code: str, message: str, address: Address = ()) -> None:
        self.entries.append(Diagnostic("warning", code, message, address))

    def __bool__(self) -> bool:
        return bool(self.entries or self.references or self.incanto_unsupported)
