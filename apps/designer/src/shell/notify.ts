import { notifications } from '@mantine/notifications';
import { problemOf } from '../api/failure.ts';

export function notifyFailure(thrown: unknown): void {
  const { message, remedy } = problemOf(thrown);
  notifications.show({ color: 'red', title: message, message: remedy, autoClose: 8000 });
}
