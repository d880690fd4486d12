package wire

// Coverage says which sizes and families a search tried.
type Coverage struct {
	Sizes   []CoveredSize   `json:"sizes,omitempty"`
	Choices []CoveredChoice `json:"choices,omitempty"`
	// Patterns names those that long vectors and matrices were given.
	Patterns []string `json:"patterns,omitempty"`
}

// CoveredSize is a length, a horizon or an index. Count values from Least to Largest were searched with every entry free.
type CoveredSize struct {
	Name    string `json:"name"`
	Least   int    `json:"least"`
	Largest int    `json:"largest"`
	Count   int    `json:"count"`
	// Followed is the largest value at which a pattern was tried, if that is larger.
	Followed int `json:"followed,omitempty"`
}

// CoveredChoice is a family, a function, a set, a law or a listed value, with those that were tried.
type CoveredChoice struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}
