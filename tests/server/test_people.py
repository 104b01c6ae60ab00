import re
import secrets

import pytest

from tests.server.harness import field, rows, shown_secret, words

ROSTER = "id,name,email\n001,Student One,one@example.edu\n002,Stüdent Two,two@example.edu\n"


def test_from_a_new_course_to_a_graded_student(server):
    administrator = server.administrator()
    administrator.arrive(administrator.do("courses", title="Linear Algebra"))
    administrator.do("people/import", {"file": ("roster.csv", ROSTER)})
    links = rows(administrator.do("people/links"))
    assert [row["name"] for row in links] == ["Student One", "Stüdent Two"]
    student = server.signed_in(links[0]["link"])
    assert "No assignment is open yet" in student.read()
    administrator.do("assignments/lab/visibility", visible="true")
    assert "Lab 20 / 20" in words(student.submit())
    assert "Linear Algebra" in student.read("/")
    administrator.do("title", title="Applied Linear Algebra")
    assert "Applied Linear Algebra Personal links 2" in administrator.read("/admin")


@pytest.mark.parametrize(
    "data",
    [
        ROSTER.replace(",", ";").encode("utf-8-sig"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        ("Spring term\n\n" + ROSTER + ",,\n").replace("\n", "\r\n").encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(staff, data):
    for _ in range(2):
        page = words(staff.do("people/import", {"file": ("roster.csv", data)}))
        assert "Stüdent Two two@example.edu 002 student" in page
        assert "3 in all" in page


@pytest.mark.parametrize("data", [b"", b"\x89PNG\0\0", b"colour\nred\n", b"name\nTwin\nTwin\n"])
def test_a_bad_roster_is_refused_by_name_and_adds_nobody(staff, data):
    response = staff.post("people/import", {"file": ("my list.csv", data)})
    assert (response.status_code, "my list.csv" in words(response)) == (400, True)
    assert "1 in all" in staff.read("people")


def test_links_are_replaced_only_when_asked(server, student, staff):
    staff.do("people", name="Student Two", email="two@example.edu")
    (new,) = rows(staff.do("people/links"))
    assert new["id"] == "two@example.edu"
    assert student.get().status_code == 200
    assert len(rows(staff.do("people/links", replace="true"))) == 2
    assert student.get().status_code == server.stranger().http.get(new["link"]).status_code == 401


def test_removal_ends_access_and_keeps_the_work(server, student, staff):
    student.submit()
    api = student.api()
    staff.do(f"people/{student.id}/remove")
    assert student.get().status_code == api.get("/me").status_code == 401
    assert "Student One (removed) 20 / 20" in staff.read("assignments/lab/students")
    returned = server.signed_in(shown_secret(staff.do(f"people/{student.id}/link")))
    assert "20 / 20" in returned.read()


def test_only_the_administrator_manages_staff(server, course, staff):
    colleague = course.member("Teacher Two", "staff")
    assert staff.post(f"people/{colleague.id}/link").status_code == 403
    assert staff.post("people", name="New", subject="new", role="staff").status_code == 403
    server.administrator().do(f"{staff.home}/people/{colleague.id}/remove")
    assert colleague.get().status_code == 401


def test_an_id_is_needed_and_is_not_reused(student, staff):
    assert "needs an id" in words(staff.post("people", name="No Id"))
    assert "already has" in words(staff.post("people", name="Other", subject="student-one"))


def test_search_takes_wildcards_literally(student, staff):
    assert "1 in all" in staff.read("people?search=student+ONE")
    assert "Nothing matches" in staff.read("people?search=%25")


def imported(staff, text):
    return words(staff.do("people/import", {"file": ("roster.csv", text)}))


def test_an_import_says_what_it_added_and_changed(staff):
    assert "roster.csv: 2 added, 0 changed, 0 unchanged" in imported(staff, ROSTER)
    page = imported(staff, ROSTER.replace("Student One", "Ada Quill") + "003,Bo,\n")
    assert "1 added, 1 changed, 1 unchanged" in page
    assert "Changed Ada Quill (001): name from Student One to Ada Quill. Added Bo (003)." in page


def test_an_import_does_not_reinstate(student, staff):
    staff.do(f"people/{student.id}/remove")
    page = imported(staff, "id,name\nstudent-one,Student One\n")
    assert "Left out Student One (student-one): they were removed earlier" in page
    assert "student (removed) Reinstate" in page
    assert "Reinstate" in words(staff.post("people", name="Again", subject="student-one"))


@pytest.mark.parametrize(
    ("roster", "says"),
    [
        ("email\nONE@example.edu\n", "0 added, 0 changed, 1 unchanged"),
        ("id,email\n77,One@Example.edu\n", "has the email of Student One (001), so keeps that id"),
        ("id,email\n002,ONE@example.edu\n", "ONE@example.edu is someone else's email"),
    ],
)
def test_an_email_in_any_letter_case_is_one_person(staff, roster, says):
    imported(staff, ROSTER)
    page = imported(staff, roster)
    assert says in page
    assert "Student One one@example.edu 001 student" in page
    assert "two@example.edu 002 student" in page
    assert "3 in all" in page


@pytest.mark.parametrize(
    "roster",
    [
        "email\na@x.edu\nA@X.edu\n",
        "id,email\n1,a@x.edu\n2,A@X.edu\n",
        "id,email\n1,a@x.edu\n1,A@X.edu\n",
    ],
)
def test_two_rows_with_one_email_add_one_person(staff, roster):
    assert "1 added, 0 changed, 0 unchanged, 1 left out" in imported(staff, roster)


def test_a_placeholder_for_an_email_joins_nobody(staff):
    assert "2 added" in imported(staff, "id,email\n1,n/a\n2,n/a\n")


def test_a_newcomer_with_a_known_email_does_not_displace_its_owner(staff):
    imported(staff, ROSTER)
    page = imported(staff, ROSTER.replace("001,", "9,Other,one@example.edu\n001,"))
    assert "0 added, 0 changed, 2 unchanged, 1 left out. Left out Other (9)" in page


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_french_roster_keeps_its_first_names(staff, encoding):
    roster = "Nom;Prénom;Courriel\nCœur;Zoé;zoe@example.edu\n"
    assert "Zoé Cœur zoe@example.edu" in imported(staff, roster.encode(encoding))


def test_remove_and_new_link_ask_first_and_are_logged(student, staff):
    assert "Remove Student One?" in staff.read(f"people/{student.id}/remove")
    assert "Make a new link for Student One?" in staff.read(f"people/{student.id}/link")
    assert student.get().status_code == 200
    for action in ("link", "remove", "remove", "link"):
        staff.do(f"people/{student.id}/{action}")
    logged = re.findall(
        r"Teacher One ([^()]*?) Student One", staff.read("people/log").partition("What")[2]
    )
    assert logged == ["Reinstated, with a new link,", "Removed", "Made a new link for"]


def test_another_course_s_log_is_not_shown(server, staff):
    change = staff.do("people/import", {"file": ("roster.csv", ROSTER)}).url.query.decode()
    outsider = server.new_course().member("Outsider", "staff")
    assert "Student One" not in outsider.read(f"people?{change}")


def test_searching_and_sorting_ignore_accents_and_case(staff):
    names = ["adam", "Bo", "Émile Núñez", "evie", "Łukasz", "Mia 2", "Mia 10", "Øystein", "Zoë"]
    imported(staff, "\n".join(["name", *reversed(names)]))
    for path in ("people", "assignments/lab/students"):
        assert sorted(names, key=staff.read(path).index) == names
        for search, name in {"NUNEZ, emile": names[2], "ÉVIE": "evie", "lukasz": "Łukasz"}.items():
            page = staff.read(f"{path}?search={search}")
            assert (name in page, "1 in all" in page) == (True, True)


def test_a_refused_person_keeps_what_was_typed(staff):
    imported(staff, ROSTER)
    response = staff.post("people", name="Ada <b>", email="ONE@example.edu", subject="9")
    assert "Email: Student One already has ONE@example.edu" in words(response)
    assert 'href="#person-email"' in response.text
    assert (field(response, "name"), field(response, "subject")) == ("Ada <b>", "9")


def test_a_course_is_not_made_twice_from_a_fresh_form(server):
    administrator, title = server.administrator(), secrets.token_hex()
    first, second = (administrator.do("courses", title=title).url.path for _ in range(2))
    assert first == second
    administrator.do(f"{first}/people", name="Ada", subject="ada")
    response = administrator.post("courses", title=title)
    assert "Title: there is already a course" in words(response)
    assert field(response, "title") == title
