"""Studies: several variants, each run over many seeds, to tell a real difference from luck."""
