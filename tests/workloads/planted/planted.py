import mmap
import sys
import time

PAGE = mmap.PAGESIZE
memory = mmap.mmap(-1, 16384 * PAGE, flags=mmap.MAP_PRIVATE)
next_page = 0


def compute(parts):
    total = 0
    for step in range(parts * 2000):
        total = (total * 31 + step) % 65521
    return total


def touch(parts):
    global next_page
    for _ in range(parts):
        memory[next_page * PAGE] = 1  # the planted line
        next_page += 1
        time.sleep(0.002)


class Shop:
    def checkout(self, work):
        work(7)

    def browse(self, work):
        work(3)


def serve(work, rounds):
    shop = Shop()
    for _ in range(rounds):
        shop.checkout(work)
        shop.browse(work)


def warm():
    touch(1)


print("ready", flush=True)
for line in sys.stdin:
    verb, *count = line.split()
    if verb == "compute":
        serve(compute, 10**9)
    elif verb == "touch":
        serve(touch, int(count[0]))
    else:
        warm()
    print("done", flush=True)
