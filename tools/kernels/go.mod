module gattina/tools/kernels

go 1.26.0
