"""Patterns for the names of the classes that a project derives its own from."""

TASK_CLASSES = r"celery\.(.*\.)?(Django)?Task"
TASK_MEMBERS = (
    "AsyncResult MaxRetriesExceededError OperationalError Request Strategy abstract acks_late acks_on_failure "
    "acks_on_failure_or_timeout acks_on_timeout add_around add_to_chord add_trail after_return annotate app apply "
    "apply_async autoretry_for backend before_start bind chunks default_retry_delay delay expires from_config "
    "ignore_result map max_retries name on_bound on_failure on_replace on_retry on_success pop_request priority "
    "push_request queue rate_limit reject_on_worker_lost replace request request_stack resultrepr_maxsize retry "
    "retry_backoff retry_kwargs retry_on_worker_lost run s send_event send_events serializer shadow_name si signature "
    "signature_from_request soft_time_limit starmap start_strategy store_errors_even_if_ignored subtask "
    "subtask_from_request throws time_limit track_started trail typing update_state"
)
