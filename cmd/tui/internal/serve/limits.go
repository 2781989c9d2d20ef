package serve

import (
	"errors"
	"fmt"
	"time"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/model"
)

// What one visitor may ask for. The host's own settings are always allowed.
const (
	guestPoints = 5000
	guestDims   = 256
	guestK      = 64
	guestTrials = 300
	guestBudget = 30 * time.Second

	// On data past either size a search takes seconds, so visitors share the host's.
	largePoints, largeValues = 20_000, 5_000_000
	largeK                   = 32
)

var errHostsSearch = errors.New("on this data, visitors keep the host's metric, method, seed, scaling and layout")

func guestOf(host compute.Settings) *model.Guest {
	return &model.Guest{Budget: guestBudget, Trials: guestTrials, Allow: func(from, to compute.Settings, data *dataset.Data) error {
		return allow(host, from, to, data)
	}}
}

func allow(host, from, to compute.Settings, data *dataset.Data) error {
	sameData := to.File == from.File && to.Dataset == from.Dataset
	large := sameData && (data == nil || data.Len() > largePoints || data.Len()*data.Points.Cols > largeValues)
	mostK := guestK
	if large {
		mostK = largeK
	}
	asRead := func(s compute.Settings) compute.Settings {
		s.Standardize = false
		return s.ForInput()
	}
	switch mostK = max(mostK, host.K); {
	case to.File != "" && asRead(to) != asRead(from):
		return errors.New("visitors cannot have the file read another way")
	case to.Points != from.Points && to.Points > guestPoints, to.Dims != from.Dims && to.Dims > guestDims:
		return fmt.Errorf("visitors can have up to %d points in %d dimensions", guestPoints, guestDims)
	case to.K > from.K && to.K > mostK:
		return fmt.Errorf("k stops at %d on this server", mostK)
	case to.ForMap() != from.ForMap() && (large && data != nil || to.Neighbours != ""):
		return errHostsSearch
	}
	return nil
}
