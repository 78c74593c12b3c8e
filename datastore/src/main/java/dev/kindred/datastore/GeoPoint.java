package dev.kindred.datastore;

/** A place on Earth, in degrees. Points sort by latitude, then longitude. */
public record GeoPoint(double latitude, double longitude) {
    public GeoPoint {
        if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)) {
            throw new IllegalArgumentException("(" + latitude + ", " + longitude
                    + ") is no point: latitude runs from -90 to 90, and longitude from -180 to 180.");
        }
    }
}
