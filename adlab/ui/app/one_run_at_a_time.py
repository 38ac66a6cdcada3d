"""Makes a visitor's new run wait until the run that it replaces has stopped.

Streamlit tells the old run to stop, and starts the new one at once in another thread. For a moment both then change
the same session, which can crash the new run or give it the old run's page and values. Its option `runner.fastReruns`
avoids that, but then a fit that cannot be interrupted holds up the next click.
"""

from threading import Thread
from weakref import WeakValueDictionary

from streamlit.runtime import app_session
from streamlit.runtime.scriptrunner import ScriptRunner

# A run that takes longer to stop is busy with a computation. It will stop before it touches the session again.
SECONDS_TO_STOP = 0.5

_newest_thread_of_session: WeakValueDictionary[str, Thread] = WeakValueDictionary()


class _WaitingRunner(ScriptRunner):
    _earlier_thread: Thread | None = None

    def start(self) -> None:
        self._earlier_thread = _newest_thread_of_session.get(self._session_id)
        super().start()
        assert self._script_thread
        _newest_thread_of_session[self._session_id] = self._script_thread

    def _run_script_thread(self) -> None:
        if self._earlier_thread:
            self._earlier_thread.join(SECONDS_TO_STOP)
            self._earlier_thread = None  # otherwise each run would keep all earlier ones in memory
        super()._run_script_thread()


def install() -> None:
    app_session.ScriptRunner = _WaitingRunner  # type: ignore[attr-defined, misc]
