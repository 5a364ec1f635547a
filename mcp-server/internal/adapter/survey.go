package adapter

import "slices"

// A Finding says whether one kind of adapter is on this machine.
type Finding struct {
	// Installed has an empty Path if the adapter was not found.
	Installed
	// Remedy says how to install it.
	Remedy string
	// LLDB marks the adapters that are built on LLDB, and so serve every tool.
	LLDB bool
}

// Survey looks for each kind of adapter, as Find does.
func Survey(override string) []Finding {
	findings := make([]Finding, len(kinds))
	for i, k := range kinds {
		installed, err := Find(k.profile.Name, override)
		if err != nil {
			installed = Installed{Profile: k.profile}
			if _, passedOver := k.inOwnPlaces(""); len(passedOver) > 0 {
				k.install += ", as " + passedOver[0]
			}
		}
		findings[i] = Finding{installed, k.install, slices.Contains([]*Profile{CodeLLDB, LLDBDAP}, k.profile)}
	}
	return findings
}
