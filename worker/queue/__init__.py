"""From a waiting job to a committed assessment, under Celery or by polling."""
