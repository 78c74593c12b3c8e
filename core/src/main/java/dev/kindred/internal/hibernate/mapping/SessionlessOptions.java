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
    @Override
    public SharedSessionContractImplementor getSession() {
        throw new HibernateException(
                "Kindred converts values without a session. Use WrapperOptions.getSessionFactory.");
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
