const DAY_AND_TIME = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeStyle: 'short' });
const TIME = new Intl.DateTimeFormat('en-US', { timeStyle: 'medium' });

/** A time in the browser's zone, with its date unless that is today. */
export function formatMoment(milliseconds: number): string {
  const isToday = new Date(milliseconds).toDateString() === new Date().toDateString();
  return isToday ? `Today, ${TIME.format(milliseconds)}` : DAY_AND_TIME.format(milliseconds);
}
