package serve

import (
	"fmt"
	"net"

	gossh "golang.org/x/crypto/ssh"

	"knnrank/compute/words"
)

// Invitation is what people type to join, and what else they or the host should know.
func (s *Server) Invitation() (join, notes []string) {
	address := s.Addr().(*net.TCPAddr)
	for _, host := range hosts(address.IP) {
		join = append(join, fmt.Sprintf("ssh -p %d guest@%s", address.Port, host))
	}
	if code := s.door.passcode; code != "" {
		join = append(join, "passcode "+code[:passcodeLength/2]+"-"+code[passcodeLength/2:])
	} else {
		notes = append(notes, words.Count(len(s.door.keys), "authorized key")+" may join.")
	}
	if s.door.skipped > 0 {
		notes = append(notes, words.Count(s.door.skipped, "key")+" with options, such as from= or command=, may not.")
	}
	notes = append(notes, "The host key is "+gossh.FingerprintSHA256(s.ssh.HostSigners[0].PublicKey()))
	if address.IP.IsLoopback() {
		notes = append(notes, fmt.Sprintf("Only this machine can connect. To open it to a room, add --listen :%d", address.Port))
	}
	return join, notes
}

// hosts is the addresses that reach a listener: for all interfaces, those that others can use.
func hosts(listening net.IP) (found []net.IP) {
	if !listening.IsUnspecified() {
		return []net.IP{listening}
	}
	addresses, _ := net.InterfaceAddrs() // without them, loopback is all that can be promised
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			found = append(found, network.IP)
		}
	}
	if found == nil {
		return []net.IP{net.IPv4(127, 0, 0, 1)}
	}
	return found
}
