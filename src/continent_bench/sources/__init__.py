"""Where rows and their true graphs come from. A source is a file in origins/, and a mechanism one in functions/."""
