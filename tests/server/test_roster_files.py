from grader.server.rosters import read_file


def test_a_roster_saved_by_excel_keeps_its_accents():
    (member,) = read_file("class.csv", "username;name\r\ns1;José Núñez\r\n".encode("cp1252"))
    assert member.name == "José Núñez"
