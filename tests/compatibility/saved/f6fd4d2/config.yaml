# Each flag of `pmuscope serve` is a key here; see pmuscope(1). These are the defaults.
# After a change: systemctl restart pmuscope

# Every interface. Write 127.0.0.1:19468 for this host alone.
web.listen-address: ":19468"

# Presets and events. `pmuscope check` shows what this host can count.
events: default

# One series for each command name (comm), for each process (pid), or none.
process.by: comm

# Percent of each CPU that counting may cost, or off.
overhead.budget: 1

log.level: info
