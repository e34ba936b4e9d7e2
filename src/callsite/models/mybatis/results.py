"""What a session of MyBatis returns."""

from callsite.models.java_types import TabledResults, class_argument

HOOKS = TabledResults({r".*\.SqlSession\w*\.getMapper": class_argument})
