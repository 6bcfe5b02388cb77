"""Learning > Validate."""

import time
from pathlib import Path

from bayescheck.errors import InputError
from bayescheck.progress import Progress
from bayescheck.records import Records
from bayescheck.validation.loop import validate
from bayescheck.validation.output_file import check_output, write_output
from bayescheck.validation.result import Result
from bayescheck_app.common.jobs import run_job
from bayescheck_app.common.kernel import run_kernel_job
from bayescheck_app.common.messages import show_error
from bayescheck_app.flows.compare_button import records_behind
from bayescheck_app.flows.context import Context
from bayescheck_app.flows.inputs import choose_and_match
from bayescheck_app.validation_dialog.dialog import ValidationDialog


def validate_network(context: Context) -> None:
    if matched := choose_and_match(context, "Validate"):
        dialog = ValidationDialog(context.window, matched.records, matched.fixed)
        dialog.until_done(lambda: _attempt(context, dialog, matched.records))


def _attempt(context: Context, dialog: ValidationDialog, records: Records) -> Result | None:
    settings, path = dialog.settings(), dialog.output_path()
    if path is not None:
        try:
            check_output(path, records.inputs)
        except InputError as error:
            show_error(context.window, str(error))
            return None
        if dialog.output and not dialog.output.confirm_replacing():
            return None

    def work(progress: Progress) -> tuple[Result, float]:
        started = time.monotonic()
        return validate(records, settings, progress), time.monotonic() - started

    finished = run_kernel_job(context.window, f"Validating {records.network.title}", work)
    if finished is None:
        return None
    result, seconds = finished
    records_behind[result] = records
    saved = path is not None and _write(context, result, path)
    context.show_result(result, seconds=seconds, saved=saved)
    return result


def _write(context: Context, result: Result, path: Path) -> bool:
    """Whatever becomes of this, the results open."""

    def work(progress: Progress) -> bool:
        try:
            write_output(result, path, progress)
        except InputError as error:
            remedy = "The results are not lost. They open next, and Save Output File there tries again."
            raise InputError(f"{error}\n\n{remedy}") from error
        return True

    return bool(run_job(context.window, f"Writing {path.name}", work, saving=True))
