"""Forms that are sent twice, as by a double click or a reload."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.server.web import repeats
from tests.server.harness import field, rows, shown_secret, words


def twice_at_once(user, path, files=None, **fields):
    form_id = secrets.token_hex()
    with ThreadPoolExecutor(2) as threads:
        sent = [threads.submit(user.do, path, files, form_id=form_id, **fields) for _ in range(2)]
    return [each.result() for each in sent]


def test_each_showing_of_a_form_has_its_own_id(staff):
    assert field(staff.get("people"), "form_id") != field(staff.get("people"), "form_id")


def test_a_double_click_makes_one_course(server):
    administrator, title = server.administrator(), secrets.token_hex()
    first, second = twice_at_once(administrator, "courses", title=title)
    assert first.url == second.url
    assert administrator.read().count(title) == 1


def test_a_double_click_gives_the_same_working_links(server, staff):
    staff.do("people", name="Ada", email="ada@example.edu")
    first, second = twice_at_once(staff, "people/links")
    assert rows(first) == rows(second)
    assert "Ada" in server.signed_in(rows(second)[0]["link"]).read()


def test_a_form_with_other_contents_is_a_new_action(staff):
    for title in ("First", "Second", "First"):
        staff.do("title", form_id="same", title=title)
        assert title in staff.read()


def test_a_form_with_another_file_is_a_new_action(staff):
    for name in ("Ada", "Bob"):
        roster = {"file": ("roster.csv", f"id,name\n{name},{name}\n")}
        staff.do("people/import", roster, form_id="same")
        assert name in staff.read("people")


def test_a_refusal_is_not_kept(staff):
    assert staff.post("people/links", form_id="same").status_code == 400
    staff.do("people", name="Ada", email="ada@example.edu")
    assert len(rows(staff.do("people/links", form_id="same"))) == 1


def test_nobody_gets_the_response_to_another_person_s_form(student, staff):
    tokens = [shown_secret(user.do("token", form_id="same")) for user in (staff, student, staff)]
    assert tokens[0] == tokens[2] != tokens[1]


@pytest.mark.parametrize("limit", ["MAX_FORMS", "MAX_BYTES"])
def test_the_oldest_responses_are_dropped_at_the_limit(student, monkeypatch, limit):
    monkeypatch.setattr(repeats, limit, 1)
    tokens = [shown_secret(student.do("token", form_id=each)) for each in "aabba"]
    assert (tokens[0], tokens[2], len(set(tokens))) == (tokens[1], tokens[3], 3)


def test_signing_out_twice_is_no_error(student):
    assert words(student.do("sign-out")) == words(student.post("sign-out"))
