package sunda.spi.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Arrow's decimals: little-endian two's complement integers of 16 or 32 bytes. */
final class Decimals {
    private Decimals() {}

    static BigDecimal read(long address, int width, int scale) {
        long low = Memory.getLong(address);
        boolean fitsLong = true;
        for (int offset = 8; offset < width; offset += 8) {
            fitsLong &= Memory.getLong(address + offset) == low >> 63;
        }
        if (fitsLong) {
            return BigDecimal.valueOf(low, scale);
        }
        byte[] bigEndian = new byte[width];
        for (int i = 0; i < width; i++) {
            bigEndian[i] = Memory.getByte(address + width - 1 - i);
        }
        return new BigDecimal(new BigInteger(bigEndian), scale);
    }

    static void write(long address, int width, long unscaled) {
        Memory.putLong(address, unscaled);
        for (int offset = 8; offset < width; offset += 8) {
            Memory.putLong(address + offset, unscaled >> 63);
        }
    }

    /** The value must fit the width. */
    static void write(long address, int width, BigInteger unscaled) {
        byte[] bigEndian = unscaled.toByteArray();
        byte sign = (byte) (unscaled.signum() >> 1);
        for (int i = 0; i < width; i++) {
            Memory.putByte(address + i, i < bigEndian.length ? bigEndian[bigEndian.length - 1 - i] : sign);
        }
    }

    /** The same number at the given scale, or null when it needs more digits on either side of the point. */
    static BigDecimal fit(BigDecimal value, int precision, int scale) {
        if (value.signum() == 0) {
            return BigDecimal.valueOf(0, scale);
        }
        // Judged by its magnitude first: rescaling 1E+999999999 would take minutes.
        long leadingDigit = (long) value.precision() - value.scale();
        if (leadingDigit > precision - scale || leadingDigit <= -scale) {
            return null;
        }
        try {
            return value.setScale(scale, RoundingMode.UNNECESSARY);
        } catch (ArithmeticException tooManyFractionDigits) {
            return null;
        }
    }
}
