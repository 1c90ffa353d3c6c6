import random

from opgen.wrapping import WIDTH, wrap_cpp


def test_a_long_call_continues_under_its_bracket():
    a, b = "a" * 60, "b" * 60
    assert wrap_cpp(f"  Call({a}, {b}, c);\n") == f"  Call({a},\n       {b}, c);\n"


def test_strings_comments_and_directives_stay_whole():
    words = "word, " * 30
    for line in (f'Log("{words}");', f"  // {words}", f"#define A {words}"):
        assert wrap_cpp(line) == line


def test_only_white_space_changes_and_lines_fit():
    chance = random.Random(0)

    def expression(depth):
        if depth == 0 or chance.random() < 0.6:
            return "x" * chance.randint(1, 20)
        return f"F({', '.join(expression(depth - 1) for _ in range(chance.randint(1, 6)))})"

    for _ in range(300):
        line = f"  G({', '.join(expression(3) for _ in range(8))});"
        wrapped = wrap_cpp(line)
        assert wrapped.split() == line.split()
        assert max(map(len, wrapped.split("\n"))) <= WIDTH
