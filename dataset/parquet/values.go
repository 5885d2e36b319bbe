package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"
)

// leaf returns a single value as JSON can hold it, in the light of its logical type.
func leaf(v parquet.Value, logical *format.LogicalType) any {
	switch kind := logical.Value.(type) {
	case *format.StringType:
		return string(v.ByteArray())
	case *format.JsonType:
		var value any
		if data := v.Bytes(); json.Unmarshal(data, &value) == nil {
			if _, ok := value.(string); ok || value == nil {
				return value
			}
			return json.RawMessage(data)
		}
	case *format.UUIDType:
		b := v.ByteArray()
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case *format.IntType:
		if !kind.IsSigned && v.Kind() == parquet.Int32 {
			return v.Uint32()
		} else if !kind.IsSigned {
			return v.Uint64()
		}
	case *format.Float16Type:
		return finite(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32())
	case *format.DecimalType:
		return decimal(v, kind.Scale)
	case *format.DateType:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)
	case *format.TimeType:
		return sinceEpoch(v.Int64(), kind.Unit).Format("15:04:05.999999999")
	case *format.TimestampType:
		return timestamp(sinceEpoch(v.Int64(), kind.Unit), kind.IsAdjustedToUTC)
	}
	return physical(v)
}

func physical(v parquet.Value) any {
	switch v.Kind() {
	case parquet.Boolean:
		return v.Boolean()
	case parquet.Int32:
		return v.Int32()
	case parquet.Int64:
		return v.Int64()
	case parquet.Int96: // the timestamp of Spark and Hive: nanoseconds, then a Julian day
		const julianEpoch = 2440588
		parts := v.Int96()
		at := time.Unix((int64(parts[2])-julianEpoch)*24*60*60, int64(parts[1])<<32|int64(parts[0]))
		return timestamp(at.UTC(), false)
	case parquet.Float:
		return finite(v.Float())
	case parquet.Double:
		return finite(v.Double())
	}
	if v.Kind() == parquet.ByteArray && utf8.Valid(v.ByteArray()) {
		return string(v.ByteArray())
	}
	return base64.StdEncoding.EncodeToString(v.ByteArray())
}

func finite[F float32 | float64](f F) any {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return nil
	}
	return f
}

// maxDigits is more than any writer allows a decimal. It bounds the work that a file can ask for.
const maxDigits = 100

// decimal keeps every digit of an integer that is to be divided by 10 to the power of scale.
func decimal(v parquet.Value, scale int32) any {
	n := big.NewInt(v.Int64())
	if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray { // big-endian two's complement
		b := v.ByteArray()
		if len(b) > maxDigits {
			return physical(v)
		}
		if n.SetBytes(b); len(b) > 0 && b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	if scale < 0 || scale > maxDigits {
		return json.Number(fmt.Sprintf("%de%d", n, -scale))
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return json.Number(new(big.Rat).SetFrac(n, unit).FloatString(int(scale)))
}

func sinceEpoch(n int64, unit format.TimeUnit) time.Time {
	perSecond := int64(time.Second / unit.Value.Duration())
	return time.Unix(n/perSecond, n%perSecond*(1e9/perSecond)).UTC()
}

func timestamp(at time.Time, zoned bool) string {
	if zoned {
		return at.Format(time.RFC3339Nano)
	}
	return strings.TrimSuffix(at.Format(time.RFC3339Nano), "Z")
}
