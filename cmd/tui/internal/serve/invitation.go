package serve

import (
	"fmt"
	"net"

	gossh "golang.org/x/crypto/ssh"

	"knnrank/compute/words"
)

// Invitation is the lines that tell people how to join.
func (s *Server) Invitation() (lines []string) {
	address := s.Addr().(*net.TCPAddr)
	for _, host := range hosts(address.IP) {
		lines = append(lines, fmt.Sprintf("ssh -p %d guest@%s", address.Port, host))
	}
	if code := s.door.passcode; code != "" {
		lines = append(lines, "passcode "+code[:passcodeLength/2]+"-"+code[passcodeLength/2:])
	} else {
		lines = append(lines, words.Count(len(s.door.keys), "authorized key")+" may join")
	}
	if s.door.skipped > 0 {
		lines = append(lines, words.Count(s.door.skipped, "key")+" with options, such as from= or command=, may not")
	}
	lines = append(lines, "host key "+gossh.FingerprintSHA256(s.ssh.HostSigners[0].PublicKey()))
	if address.IP.IsLoopback() {
		lines = append(lines, fmt.Sprintf("Only this machine can connect. To open it to a room, add --listen :%d", address.Port))
	}
	return lines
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
