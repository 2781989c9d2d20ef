package session

const (
	keyboardDevice = "CONIN$"
	// bubbletea takes console events straight from Windows, resizes among them.
	keysBypassReader = true
)

func onResize(func()) (stop func()) { return func() {} }

// stopProcess does nothing: Windows has no job control.
func stopProcess() {}
