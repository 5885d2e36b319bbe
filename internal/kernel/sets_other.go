//go:build noasm || !(amd64 || arm64)

package kernel

type activationByte = uint8

const lowestByte = 0

func assemblySets() []*Set { return nil }
