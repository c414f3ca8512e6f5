"""All settings. Those that an installation may change come from the environment."""

from pathlib import Path

import environ
import platformdirs
from csp.constants import NONE, SELF
from django.utils.functional import lazy

from closer_cms.core import limits
from closer_cms.secret_key import stored_secret_key

env = environ.Env()

CONTENT_FORMATS = [
    "packs",
    "questionnaires.cuddler",
    "questionnaires.decisions",
]
PACKAGE_DIR = Path(__file__).resolve().parent
CONTENT_FORMATS = [
    a for a in CONTENT_FORMATS if (PACKAGE_DIR.parent / a.replace(".", "/") / "format.py").exists()
]

DATA_DIR = Path(env.str("CLOSER_DATA_DIR", "") or platformdirs.user_data_dir("closer-cms")).expanduser()
IS_DEMO = env.bool("CLOSER_DEMO", False)
if IS_DEMO:
    DATA_DIR /= "demo"
ALLOW_SELF_REVIEW = env.bool("CLOSER_ALLOW_SELF_REVIEW", False)
BATCH_SIZE = env.int("CLOSER_BATCH_SIZE", 50)
# A name on the Hugging Face hub, or a folder. Empty: look-alikes are found by wording only.
MEANING_MODEL = env.str("CLOSER_MEANING_MODEL", "Xenova/all-MiniLM-L6-v2")

DEBUG = env.bool("CLOSER_DEBUG", False)
# Lazy, so that commands which only read files create no data folder.
SECRET_KEY = env.str("CLOSER_SECRET_KEY", "") or lazy(stored_secret_key, str)(DATA_DIR)
ALLOWED_HOSTS = env.list("CLOSER_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "closer.sqlite3",
    # Writers queue for the lock up front, rather than fail when a read turns into a write.
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": "PRAGMA journal_mode=WAL"},
}
DATABASES = {"default": env.db_url() if env.str("DATABASE_URL", "") and not IS_DEMO else SQLITE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "closer_cms.site",
    "closer_cms.accounts",
    "closer_cms.library",
    "closer_cms.review",
    "closer_cms.releases",
    *CONTENT_FORMATS,
    "packs.hints",
    "closer_cms.site.apps.CloserAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_jsonform",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "closer_cms.urls"
WSGI_APPLICATION = "closer_cms.wsgi.application"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

FORM_RENDERER = "closer_cms.site.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step

# A preview hands its file back in base64, and a bulk action may name every question of a pack.
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.FILE_BYTES * 3 // 2
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.PACK_QUESTIONS + 100

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    },
}

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

USE_I18N = False
TIME_ZONE = env.str("CLOSER_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["stderr"]},
}
