package wire

// Paper is the work that a claim comes from, as its file's paper block names it.
type Paper struct {
	Title   string   `json:"title"`
	Authors string   `json:"authors,omitempty"`
	Version string   `json:"version,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Marks are the lines that place a claim in a report. They are its writer's word, and nothing checks them.
type Marks struct {
	Main  bool   `json:"main,omitempty"`
	Label string `json:"label,omitempty"`
	// Fault is the word on the fault line, and Why its text.
	Fault  string `json:"fault,omitempty"`
	Why    string `json:"why,omitempty"`
	Effect string `json:"effect,omitempty"`
	// Repairs has the ids of the claims that mend this one, and Needs those that its printed proof relies on.
	Repairs []string `json:"repairs,omitempty"`
	Needs   []string `json:"needs,omitempty"`
}
