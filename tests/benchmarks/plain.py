"""Times the product beside a plain admin, in a small library and a large one."""

import os
import tempfile

import django

with tempfile.TemporaryDirectory(prefix="closer-bench-") as folder:
    os.environ.pop("DATABASE_URL", None)
    os.environ |= {"CLOSER_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tests.benchmarks.settings"}
    django.setup()

    from tests.benchmarks.run import main

    main()
