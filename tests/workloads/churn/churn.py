"""Makes a function, runs it for a moment through the caller that it is named for, and frees it."""

import itertools
import random

callers = {}
for digit in range(8):
    exec(f"def via{digit}(function): function()", callers)

for number in itertools.count(10**8):
    digit = random.randrange(8)
    name = f"made_{digit}_{number}"
    scope = {}
    exec(f"def {name}():\n for _ in range({random.choice([3000, 100000])}): pass", scope)
    callers[f"via{digit}"](scope.pop(name))
