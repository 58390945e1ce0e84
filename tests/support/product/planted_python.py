"""The start of Python scripts that take known page faults in libraries and in JIT code."""

PYTHON = "/usr/bin/python3"

# `touch` and a plugin's `run` take one page fault for each page. `pause` is as profiles.PAUSE.
PRELUDE = r"""
import _ctypes, ctypes, mmap, os, struct, sys, time
TOUCH = bytes.fromhex("c60701 4881c700100000 48ffce 75f1 c3")
ANYTHING = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
def pause(): os.write(1, b"pause\n"); os.read(0, 1)
def address(memory): return ctypes.addressof(ctypes.c_char.from_buffer(memory))
def touch(function, count):
    pages = mmap.mmap(-1, count * 4096, mmap.MAP_PRIVATE)
    pages.madvise(mmap.MADV_NOHUGEPAGE)
    ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_long)(function)(address(pages), count)
def run(library, count): touch(ctypes.cast(library.run, ctypes.c_void_p).value, count)
def compiled(file=-1):
    global code
    code = mmap.mmap(file, 4096, mmap.MAP_PRIVATE, ANYTHING)
    code.write(TOUCH)
    return address(code)
def listed(start, name):
    with open(f"/tmp/perf-{os.getpid()}.map", "a") as file: print(f"{start:x} 20 {name}", file=file)
def dump(*records):
    with open(f"/tmp/jit-{os.getpid()}.dump", "ab+") as file:
        if file.tell() == 0:
            file.write(struct.pack("6I2Q", 0x4A695444, 1, 40, 62, 0, os.getpid(), 0, 0))
            file.flush()
            sys.marker = mmap.mmap(file.fileno(), 40, mmap.MAP_PRIVATE, ANYTHING)
        file.write(b"".join(records))
def load(start, name):
    body = struct.pack("2I4Q", 0, 0, start, start, len(TOUCH), 0) + name + b"\0" + TOUCH
    return struct.pack("2IQ", 0, 16 + len(body), time.monotonic_ns()) + body
"""
