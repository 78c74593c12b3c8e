package dev.kindred.internal.hibernate.adapter;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.bytecode.internal.BytecodeProviderInitiator;
import org.hibernate.bytecode.internal.bytebuddy.BytecodeProviderImpl;
import org.hibernate.bytecode.spi.BasicProxyFactory;
import org.hibernate.bytecode.spi.BytecodeProvider;
import org.hibernate.bytecode.spi.ProxyFactoryFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.ProxyFactory;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.type.CompositeType;
import org.jspecify.annotations.Nullable;

/**
 * Generates an entity's proxy class at its first use. Many classes never get a proxy, and making all of them takes an
 * eighth of a boot. This is a subclass since Hibernate deserializes proxies through no other provider.
 */
public final class DeferredProxies extends BytecodeProviderImpl {
    private static final long serialVersionUID = 1;

    @Override
    public ProxyFactoryFactory getProxyFactoryFactory() {
        ProxyFactoryFactory standard = super.getProxyFactoryFactory();
        return new ProxyFactoryFactory() {
            @Override
            public ProxyFactory buildProxyFactory(SessionFactoryImplementor factory) {
                return new Deferred(standard.buildProxyFactory(factory));
            }

            @Override
            @SuppressWarnings("rawtypes") // as Hibernate declares it
            public BasicProxyFactory buildBasicProxyFactory(Class type) {
                return standard.buildBasicProxyFactory(type);
            }
        };
    }

    /** Takes the place of Hibernate's default provider only. One that the application registers or finds stays. */
    public static final class Initiator implements StandardServiceInitiator<BytecodeProvider> {
        @Override
        public Class<BytecodeProvider> getServiceInitiated() {
            return BytecodeProvider.class;
        }

        @Override
        public BytecodeProvider initiateService(Map<String, Object> settings, ServiceRegistryImplementor registry) {
            BytecodeProvider found = BytecodeProviderInitiator.INSTANCE.initiateService(settings, registry);
            return found.getClass() == BytecodeProviderImpl.class ? new DeferredProxies() : found;
        }
    }

    private static final class Deferred implements ProxyFactory {
        private final ProxyFactory standard;
        private volatile @Nullable Runnable pending;

        Deferred(ProxyFactory standard) {
            this.standard = standard;
        }

        @Override
        public void postInstantiate(
                String entityName,
                Class<?> type,
                Set<Class<?>> interfaces,
                Method getId,
                Method setId,
                CompositeType idType) {
            pending = () -> standard.postInstantiate(entityName, type, interfaces, getId, setId, idType);
            // Hibernate does without proxies for a class that cannot have them, if it hears of that at boot.
            if (Modifier.isFinal(type.getModifiers())
                    || type.isSealed()
                    || type.getModule().isNamed()) {
                generate();
            }
        }

        private synchronized void generate() {
            Runnable generation = pending;
            if (generation != null) {
                generation.run();
                pending = null;
            }
        }

        @Override
        public HibernateProxy getProxy(Object id, SharedSessionContractImplementor session) {
            if (pending != null) {
                generate();
            }
            return standard.getProxy(id, session);
        }
    }
}
