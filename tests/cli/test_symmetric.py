"""--symmetric, as an ordinary count."""

import pytest
from harness import oeis, run, run_json
from kit import CHECK_FAILED, count, fault, json_lines, refusal


@pytest.mark.parametrize("turn, table, last", [("half", "A032522", 22), ("quarter", "A033148", 32)])
def test_the_published_tables(turn, table, last):
    results = json_lines(run(f"1..{last}", "--symmetric", turn, "--json", ranks=2).stdout)
    published = [row for row in oeis(table) if 1 <= row[0] <= last]
    assert [(result["n"], int(result["solutions"])) for result in results] == published
    assert all(result["matches_published"] for result in results)
    assert table in run(12, "--symmetric", turn).stderr


def test_shards_journals_and_audits():
    how = [16, "--symmetric", "half", "-k", 3]
    for shard in 0, 1:
        run(*how, "--shard", f"{shard}/2", "--journal", f"j{shard}")
    assert count("merge", "j0", "j1") == 3000
    assert run_json("audit", "j0", "--fraction", 1)["tasks_audited"] > 0
    assert "--unique" in refusal("merge", "j0", "j1", "--unique")


def test_a_journal_serves_only_its_own_count():
    assert count(12, "--symmetric", "half", "--journal", "half") == 80
    assert count(12, "--journal", "all") == 14200
    assert "--symmetric" in refusal(12, "--journal", "half")
    assert "--symmetric" in refusal(12, "--symmetric", "quarter", "--journal", "half")
    assert "--symmetric" in refusal(12, "--symmetric", "half", "--journal", "all")
    assert "half-turn" in refusal("merge", "half", "all")


def test_a_wrong_total_is_caught():
    assert "published 80" in refusal(12, "--symmetric", "half", status=CHECK_FAILED, **fault("wrong:0"))


@pytest.mark.parametrize(
    "words, cause",
    [
        ("8 --symmetric eighth", "half or quarter"),
        ("33 --symmetric quarter", "32"),
        ("list 8 --symmetric half", "list"),
        ("8 --symmetric half --unique", "--unique"),
        ("8 --symmetric half --no-symmetry", "--no-symmetry"),
        ("8 --symmetric half --queen a1", "constraints"),
        ("8 --symmetric half --method prefix", "prefix"),
    ],
)
def test_what_does_not_go_with_it(words, cause):
    assert cause in refusal(*words.split())
