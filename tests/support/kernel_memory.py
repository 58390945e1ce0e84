"""The formula of docs/performance.md for kernel map memory. Kernels after 6.12 may need less."""


def map_bytes(cpus: int, counters: int, groups: int) -> int:
    columns = 4 + counters + 2 * groups
    rows = max(16384, min(512 * cpus, (32 << 20) // (96 + 8 * columns)))

    def table(entries: int, entry_bytes: int) -> int:
        return entries * entry_bytes + 16 * (1 << (entries - 1).bit_length())

    return (
        2 * table(rows, 80 + 8 * columns)
        + table(16384 + 128 * cpus, 64)
        + cpus * (6500 + 80 * columns)
        + (1 << 20)
    )
