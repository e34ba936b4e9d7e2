"""The model of the standards of Jakarta EE that applications use anywhere: injection, JPA and Bean Validation."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

_EE = "(?:jakarta|javax)"
_PARTS = ("annotation", "inject", "persistence", "servlet", "transaction", "validation", "xml.bind")


class Jakarta(AnnotationModel):
    packages = tuple(f"{root}.{part}" for root in ("jakarta", "javax") for part in _PARTS)
    stored_classes = ("Entity",)

    marks = {
        rf"{_EE}\.transaction": "Transactional",
        rf"{_EE}\.annotation": "Priority Generated",
        rf"{_EE}\.annotation\.security": "RolesAllowed PermitAll DenyAll",
    }
    callbacks = {
        rf"{_EE}\.annotation": "PostConstruct PreDestroy",
        rf"{_EE}\.inject": "Inject Singleton",
        rf"{_EE}\.persistence": "(Pre|Post)(Persist|Update|Remove) PostLoad Converter",
        rf"{_EE}\.validation": "Constraint",
        rf"{_EE}\.servlet\.annotation": "WebFilter WebListener WebServlet",
    }
    components = {rf"{_EE}\.inject": "Named"}
    data = {
        rf"{_EE}\.persistence": (
            r"Entity Embeddable MappedSuperclass (Secondary)?Table Inheritance Discriminator(Column|Value) IdClass "
            r"EntityListeners Named(Native)?Quer(y|ies) NamedEntityGraphs? Access AttributeOverrides? Cacheable "
            r"PrimaryKeyJoinColumn SequenceGenerator"
        ),
        rf"{_EE}\.xml\.bind\.annotation": "XmlRootElement XmlType XmlAccessorType",
    }
    others = {
        rf"{_EE}\.persistence": (
            "Id EmbeddedId GeneratedValue Column JoinColumns? JoinTable (One|Many)To(One|Many) Embedded "
            "Enumerated Lob Version Convert ElementCollection EntityManager TypedQuery AttributeConverter"
        ),
        rf"{_EE}\.validation": "Valid ConstraintValidator ConstraintValidatorContext",
        rf"{_EE}\.validation\.constraints": "NotBlank NotEmpty Size Min Max Email Assert(True|False) Digits",
    }
    data_takers = rf"{_EE}\.(persistence|validation|xml\.bind)\..*"
    base_members = {
        rf"{_EE}\.validation\.ConstraintValidator": "initialize|isValid",
        rf"{_EE}\.persistence\.AttributeConverter": "convertTo(DatabaseColumn|EntityAttribute)",
        rf"{_EE}\.servlet\.Filter": "init|doFilter|destroy",
    }

    def hooks(self) -> Hooks | None:
        from callsite.models.jakarta.hooks import HOOKS

        return HOOKS


MODEL = Jakarta()
