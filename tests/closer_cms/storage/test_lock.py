import gc
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.contrib.auth.models import Group
from django.db import connection, transaction

from closer_cms.storage import lock
from closer_cms.storage.lock import Busy, library_lock, writer_with
from tests.writes import lock_held_elsewhere

pytestmark = pytest.mark.django_db(transaction=True)


def write(name, patience):
    try:
        with writer_with(patience=patience), library_lock():
            return Group.objects.create(name=name).name
    except Busy:
        return "busy"


def write_and_close(name, patience):
    try:
        return write(name, patience)
    finally:
        connection.close()


def test_a_writer_is_told_that_the_library_is_busy_and_gets_in_once_it_is_not():
    with lock_held_elsewhere():
        assert write("early", patience=0) == "busy"

    assert write("late", patience=0) == "late"
    assert [group.name for group in Group.objects.all()] == ["late"]


def test_a_patient_writer_gets_in_when_the_lock_is_let_go():
    with ThreadPoolExecutor() as pool:
        with lock_held_elsewhere():
            waiting = pool.submit(write_and_close, "patient", 60)
            assert write("hasty", patience=0) == "busy"
        assert waiting.result() == "patient"


def test_only_so_many_writers_wait_in_a_line_that_does_not_move(monkeypatch):
    monkeypatch.setattr(lock, "MOST_WAITING", 1)
    with ThreadPoolExecutor() as pool:
        with lock_held_elsewhere():
            first = pool.submit(write_and_close, "first", 60)
            while lock._line.stalled_since is None or not lock._line._waiting:
                time.sleep(0.01)
            assert write("second", patience=60) == "busy"
        assert first.result() == "first"


def test_garbage_left_by_a_timeout_does_not_deadlock_the_next_writers():
    """With writers waiting inside SQLite, this collection lasts until the second write has timed out too."""
    has_timed_out, may_go_on = Event(), Event()

    def time_out_and_write_again():
        try:
            with writer_with(patience=0), library_lock():
                pass
        except Busy as error:
            error.cycle = error  # as Django's error pages keep an exception, and with it the cursor
        has_timed_out.set()
        may_go_on.wait()
        return write_and_close("second", patience=20)

    gc.disable()
    try:
        with ThreadPoolExecutor() as pool:
            with lock_held_elsewhere():
                other = pool.submit(time_out_and_write_again)
                assert has_timed_out.wait(30)
            with library_lock():
                may_go_on.set()
                time.sleep(0.3)
                gc.collect()
            assert other.result() == "second"
    finally:
        may_go_on.set()
        gc.enable()


def test_a_preview_and_a_refusal_do_not_count_as_written():
    with writer_with(patience=0) as writer:
        with library_lock():
            assert write("previewed", patience=0) == "previewed"
            with library_lock():
                Group.objects.create(name="nested")
            transaction.set_rollback(True)
        with pytest.raises(ZeroDivisionError), library_lock():
            Group.objects.create(name=str(1 / 0))
        assert (writer.has_written, Group.objects.count()) == (False, 0)

        with library_lock():
            Group.objects.create(name="kept")
        assert writer.has_written


def test_a_hook_may_write_after_the_commit():
    with library_lock():
        transaction.on_commit(lambda: write("hook", patience=0))

    assert Group.objects.get().name == "hook"
