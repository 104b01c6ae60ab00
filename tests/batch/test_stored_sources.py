import shutil

from grader.batch.folder import ResultsFolder
from grader.batch.stored_results import read_record
from grader.batch.stored_sources import read_sources
from tests.batch.harness import RIGHT, WRONG


def kept(room, student):
    folder = ResultsFolder(room.out)
    found = read_sources(folder, read_record(folder.record(student)))
    return found and [cell.text for source in found.sources for cell in source.code]


def test_a_folder_keeps_the_code_that_was_graded_last_and_forgets_it_on_request(room):
    room.hand_in({"ada.py": WRONG, "bob.py": RIGHT, "eve.ipynb": '{"nbformat": 4, "cells": ['})
    room.grade()
    room.hand_in({"ada.py": RIGHT})
    room.grade()
    shutil.rmtree(room.uploads)
    assert (kept(room, "ada"), kept(room, "eve")) == ([RIGHT], [])
    room.adjust("bob", "--forget")
    assert not ResultsFolder(room.out).sources_file("bob").exists()


def test_grading_again_adds_missing_code_and_leaves_the_result_alone(room):
    room.hand_in({"ada.py": WRONG})
    room.grade()
    folder = ResultsFolder(room.out)
    written = folder.record("ada").stat().st_mtime_ns
    shutil.rmtree(folder.sources)
    assert kept(room, "ada") is None
    room.grade()
    assert kept(room, "ada") == [WRONG]
    assert folder.record("ada").stat().st_mtime_ns == written
