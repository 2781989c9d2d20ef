package memory

func systemLimit() int64 { return unlimited }

func addressRoom() int64 { return unlimited }
