package lsp

// The messages of the Language Server Protocol 3.17, as far as they are used.

// A position counts lines and UTF-16 code units, from 0.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

// params has the parameters of every message about a document.
type params struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []change `json:"contentChanges"`
	Position       position `json:"position"`
	Range          span     `json:"range"`
}

// A change replaces a range, or without one the whole text.
type change struct {
	Range *span  `json:"range,omitempty"`
	Text  string `json:"text"`
}

type publication struct {
	URI         string       `json:"uri"`
	Version     int          `json:"version"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
	Range    span      `json:"range"`
	Severity int       `json:"severity"` // 1 for an error, 2 for a warning
	Code     string    `json:"code,omitempty"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type hover struct {
	Contents markup `json:"contents"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type codeAction struct {
	Title       string       `json:"title"`
	Kind        string       `json:"kind"`
	Diagnostics []diagnostic `json:"diagnostics"`
	Edit        struct {
		Changes map[string][]textEdit `json:"changes"`
	} `json:"edit"`
}

// The protocol's own error codes.
const (
	codeNotInitialized  = -32002
	codeContentModified = -32801
	codeRequestFailed   = -32803
)

const initializeResult = `{
	"serverInfo": {"name": "talcheck"},
	"capabilities": {
		"positionEncoding": "utf-16",
		"textDocumentSync": {"openClose": true, "change": 2},
		"hoverProvider": true,
		"definitionProvider": true,
		"documentFormattingProvider": true,
		"codeActionProvider": {"codeActionKinds": ["quickfix"]}
	}
}`
