package dev.kindred.internal.hibernate.mapping;

import org.hibernate.HibernateException;
import org.hibernate.engine.jdbc.LobCreationContext;
import org.hibernate.engine.jdbc.LobCreator;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.format.FormatMapper;

/** What Hibernate's types need to convert a value. A codec serves all sessions, and there is no connection for LOBs. */
record SessionlessOptions(SessionFactoryImplementor factory) implements WrapperOptions, LobCreationContext {
    /** A user type is handed a session. This one knows what all sessions have in common. */
    @Override
    public SharedSessionContractImplementor getSession() {
        return JdbcValues.proxy(
                SharedSessionContractImplementor.class, (self, method, arguments) -> switch (method.getName()) {
                    case "getSession" -> self;
                    case "getFactory", "getSessionFactory" -> factory;
                    case "getJdbcServices" -> factory.getJdbcServices();
                    case "getDialect" -> getDialect();
                    case "getTypeConfiguration" -> getTypeConfiguration();
                    case "getJdbcTimeZone" -> getJdbcTimeZone();
                    case "getLobCreator" -> getLobCreator();
                    case "getJsonFormatMapper" -> getJsonFormatMapper();
                    case "getXmlFormatMapper" -> getXmlFormatMapper();
                    case "useStreamForLobBinding" -> useStreamForLobBinding();
                    case "getPreferredSqlTypeCodeForBoolean" -> getPreferredSqlTypeCodeForBoolean();
                    default ->
                        throw new HibernateException(
                                "A custom type calls Session." + method.getName()
                                        + ", but Kindred converts values without a session. Use only its factory, or do the work in a callback.");
                });
    }

    @Override
    public SessionFactoryImplementor getSessionFactory() {
        return factory;
    }

    @Override
    public LobCreator getLobCreator() {
        return factory.getJdbcServices().getLobCreator(this);
    }

    @Override
    public <T> T execute(Callback<T> callback) {
        return getSession().execute(callback);
    }

    @Override
    public FormatMapper getXmlFormatMapper() {
        return factory.getWrapperOptions().getXmlFormatMapper();
    }

    @Override
    public FormatMapper getJsonFormatMapper() {
        return factory.getWrapperOptions().getJsonFormatMapper();
    }
}
