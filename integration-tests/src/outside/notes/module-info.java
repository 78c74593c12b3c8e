module notes {
    requires dev.kindred.datastore;
}
