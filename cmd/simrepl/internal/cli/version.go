package cli

// Version returns the program's name and version.
func Version() string { return "simrepl 0.1.0" }
