package canvas

// Rect is a block of cells. Its methods never give a negative size.
type Rect struct{ X, Y, W, H int }

// Contains reports whether a cell is inside.
func (r Rect) Contains(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Left splits off the first width columns.
func (r Rect) Left(width int) (left, rest Rect) {
	width = min(max(width, 0), r.W)
	return Rect{r.X, r.Y, width, r.H}, Rect{r.X + width, r.Y, r.W - width, r.H}
}

// Top splits off the first height rows.
func (r Rect) Top(height int) (top, rest Rect) {
	height = min(max(height, 0), r.H)
	return Rect{r.X, r.Y, r.W, height}, Rect{r.X, r.Y + height, r.W, r.H - height}
}

// Inset takes dx columns from each side and dy rows from the top and the bottom.
func (r Rect) Inset(dx, dy int) Rect {
	return Rect{r.X + dx, r.Y + dy, max(r.W-2*dx, 0), max(r.H-2*dy, 0)}
}

// Column is the i-th of n equal columns.
func (r Rect) Column(i, n int) Rect {
	return Rect{r.X + r.W*i/n, r.Y, r.W*(i+1)/n - r.W*i/n, r.H}
}

// Centre is a block of at most the given size in the middle.
func (r Rect) Centre(width, height int) Rect {
	width, height = min(max(width, 0), r.W), min(max(height, 0), r.H)
	return Rect{r.X + (r.W-width)/2, r.Y + (r.H-height)/2, width, height}
}
