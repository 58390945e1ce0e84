pmuscope_module(pmu pmuscope_events)
