package sunda.bootstrap;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Does at run time what {@code --add-opens} and {@code --enable-native-access} do. Rust opens java.lang to us first. */
final class JdkAccess {
    private JdkAccess() {}

    /** Opens {@code module/package} to all class-path code. One that this JDK lacks is passed over, as the JDK does. */
    static void open(String name) throws ReflectiveOperationException {
        String[] parts = name.split("/");
        if (parts.length != 2) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "its manifest's Add-Opens has '" + name + "'; list module/package pairs, separated by spaces");
        }
        Module module = ModuleLayer.boot().findModule(parts[0]).orElse(null);
        if (module != null && module.getPackages().contains(parts[1])) {
            Method method = Module.class.getDeclaredMethod("implAddOpensToAllUnnamed", String.class);
            method.setAccessible(true);
            method.invoke(module, parts[1]);
        }
    }

    /** A private field that the object's own class declares. */
    static Object read(Object object, String name) throws ReflectiveOperationException {
        return field(object.getClass(), name).get(object);
    }

    static Field field(Class<?> owner, String name) throws ReflectiveOperationException {
        openToBootstrap(owner);
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static Method method(Class<?> owner, String name, Class<?>... parameters) throws ReflectiveOperationException {
        openToBootstrap(owner);
        Method method = owner.getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    /** Each loader has an unnamed module of its own, so plugins gain nothing by this. */
    private static void openToBootstrap(Class<?> type) throws ReflectiveOperationException {
        Module ours = JdkAccess.class.getModule();
        if (!type.getModule().isOpen(type.getPackageName(), ours)) {
            Method method = Module.class.getDeclaredMethod("implAddOpens", String.class, Module.class);
            method.setAccessible(true);
            method.invoke(type.getModule(), type.getPackageName(), ours);
        }
    }

    static void allowNativeAccess() {
        try {
            Method method = Module.class.getDeclaredMethod("implAddEnableNativeAccessToAllUnnamed");
            method.setAccessible(true);
            method.invoke(null);
        } catch (NoSuchMethodException unrestrictedJdk) {
            // A JDK without this method has no restriction to lift.
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("native access cannot be enabled", e);
        }
    }
}
