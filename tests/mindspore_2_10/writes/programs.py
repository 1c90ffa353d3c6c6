"""Random small programs of writes, views, containers and gradients. NumPy can run them too."""

import random
import types

import numpy as np

SQUARE, ROW, FLAT = (2, 2), (2,), (4,)
STATE = ("a", "b", "items[0]", "shared", "weight")  # What outlives a call.
VIEWS = {
    "{}.transpose(1, 0)": SQUARE,
    "mint.select({}, 0, 1)": ROW,
    "mint.select({}, 1, 0)": ROW,
    "{}.reshape(4)": FLAT,
}
FRESH = ["{} * 2", "{} * 2", "{} + {}", "{} * {}", "{} + 0", "{} * 1", "grow({}, 0.01)"]
MADE = ["ops.zeros((2, 2))", "ops.ones((2, 2))", "Tensor([[1.0, 2.0], [3.0, 4.0]])"]
WRITES = ["add_to({}, {})", "add_to({}, {})", "store({}, {})", "exchange({}, {})", "bump_each(({}, {}))"]
# They drop a write's result.
IGNORING = ["({}, {} * 2)[1]", "[{}, {} * 2][1]", "(lambda _, x: x * 2)({}, {})"]


class Writer:
    """Writes the body of `program(a, b, items, flag)`."""

    def __init__(self, seed, has_gradient, has_branches):
        self.random = random.Random(seed)
        self.has_gradient, self.has_branches = has_gradient, has_branches
        self.shapes = dict.fromkeys(self.random.sample(STATE, 2), SQUARE)
        self.lines = []
        if has_gradient:  # It is for `a`, which may not be written. A frozen Parameter passes none on.
            self.shapes.pop("a", None)
            self.shapes.pop("weight", None)
            self.define("a * 3", SQUARE)

    def define(self, expression, shape):
        name = f"v{len(self.lines)}"
        self.lines.append(f"{name} = {expression}")
        self.shapes[name] = shape

    def pick(self, shape=None):
        names = [name for name, its in self.shapes.items() if shape in (None, its)]
        return self.random.choices(names, range(1, len(names) + 1))[0]

    def fresh(self):
        first = self.pick()
        shape = self.shapes[first]
        self.define(self.random.choice(FRESH).format(first, self.pick(shape)), shape)

    def made(self):
        self.define(self.random.choice(MADE), SQUARE)

    def view(self):
        form, shape = self.random.choice(list(VIEWS.items()))
        self.define(form.format(self.pick(SQUARE)), shape)

    def container(self):
        first = self.pick()
        form = self.random.choice(["({}, {})[0]", "[{}, {}][0]", "{{'k': {}, 'l': {}}}['k']"])
        self.define(form.format(first, self.pick()), self.shapes[first])

    def kept_container(self):
        """Each use indexes it again. No graph shows that a gradient was lost in a list; see the manual."""
        first, name = self.pick(), f"v{len(self.lines)}"
        form = "({}, {})" if self.has_gradient else self.random.choice(["({}, {})", "[{}, {}]"])
        self.lines.append(f"{name} = {form.format(first, self.pick())}")
        self.shapes[f"{name}[0]"] = self.shapes[first]

    def write(self):
        first = self.pick()
        shape = self.shapes[first]
        second = self.pick(shape)
        call = self.random.choice(WRITES).format(first, second if second != first else f"{first} * 2")
        place = self.random.random()
        if place < 0.3 and call.startswith(("add_to", "store")):
            self.define(call, shape)
        elif place < 0.5:
            self.define(self.random.choice(IGNORING).format(call, second), shape)
        elif place > 0.9 and self.has_branches:
            self.lines += ["count = flag", "while count > 0:", f"    {call}", "    count = count - 1"]
        elif place > 0.8 and self.has_branches:
            self.lines += ["if flag > 0:", f"    {call}"]
        else:
            self.lines.append(call)

    def source(self):
        steps = [self.fresh, self.made, self.view, self.container, self.kept_container, self.write]
        chosen = [self.write, *self.random.choices(steps, [4, 1, 2, 1, 2, 3], k=self.random.randint(1, 4))]
        self.random.shuffle(chosen)
        for step in chosen:
            step()
        read = [self.pick() for _ in range(3)]
        if self.has_gradient:
            result = " + ".join(f"({name} * {name}).sum()" for name in read) + " + (a * 2).sum()"
        else:
            result = ", ".join(f"{name} * 2" for name in read)
        body = "".join(f"    {line}\n" for line in [*self.lines, f"return {result}"])
        return f"def program(a, b, items, flag):\n{body}"


def _add_to(x, y):
    x += y.copy()
    return x


def _store(cache, key):
    result = 2 * key
    _add_to(cache, key)
    return result


def _exchange(a, b):
    a[...], b[...] = b.copy(), a.copy()


def _bump_each(xs):
    for x in xs:
        x += 1


ON_NUMPY = {
    "add_to": _add_to,
    "store": _store,
    "exchange": _exchange,
    "bump_each": _bump_each,
    "grow": lambda x, rate: np.exp(rate * x),
    "Tensor": np.array,
    "mint": types.SimpleNamespace(select=lambda x, axis, index: x.swapaxes(0, axis)[index]),
    "ops": types.SimpleNamespace(zeros=np.zeros, ones=np.ones),
}


def initial_state():
    return [np.array([[1.0, 2.0], [-1.0, 0.5]]) + index for index in range(len(STATE))]


def _run(source, state):
    a, b, item, shared, weight = state
    names = {**ON_NUMPY, "shared": shared, "weight": weight}
    exec(source, names)
    return names["program"](a, b, [item], 2)


def _gradient(source, state, step=1e-5):
    gradient = np.zeros(SQUARE)
    for index in np.ndindex(SQUARE):
        for sign in (1, -1):
            moved = [array.copy() for array in state]
            moved[0][index] += sign * step
            gradient[index] += sign * _run(source, moved) / (2 * step)
    _run(source, state)
    return (gradient,)


def expected(source, has_gradient):
    """What two calls give, and then the state."""
    state = initial_state()
    results = [(_gradient if has_gradient else _run)(source, state) for _ in range(2)]
    return [*results[0], *results[1], *state]
