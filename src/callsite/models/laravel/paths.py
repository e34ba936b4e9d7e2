"""The paths that both the declaration of the model and its hooks need."""

STARTUP_FILES = r"(.*/)?(artisan|public/index\.php|bootstrap/(app|autoload)\.php)"
