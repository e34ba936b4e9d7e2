"""The model of Lombok. The members that it writes are part of a file's interface, so Java's lowering adds those."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel


class Lombok(AnnotationModel):
    packages = ("lombok",)

    marks = {
        "lombok": (
            "Data Value Getter Setter With Builder (All|No|Required)ArgsConstructor EqualsAndHashCode ToString NonNull "
            "SneakyThrows Synchronized Locked Generated"
        ),
        r"lombok\.experimental": "SuperBuilder Accessors FieldDefaults UtilityClass StandardException",
        r"lombok\.extern\.[\w.]+": "Slf4j XSlf4j Log Log4j Log4j2 CommonsLog JBossLog Flogger",
    }


MODEL = Lombok()
